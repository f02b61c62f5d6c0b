/** Shaped like a GitHub token, and put together here so that no scanner takes it for a leak. */
export const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
