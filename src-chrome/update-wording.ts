/** The two extensions update at different times. `purpose` follows "to". */
export const updateEditorTo = (purpose: string): string =>
  `Update the Context Bridge extension in VS Code to ${purpose}.`;
