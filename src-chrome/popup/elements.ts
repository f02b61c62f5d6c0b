/** An element that the page's HTML is known to hold. */
export const byId = <T extends HTMLElement = HTMLInputElement>(id: string): T =>
  document.getElementById(id) as T;
