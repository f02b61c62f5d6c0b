// The codebase is a workspace folder's whole content, under a label and a type of its own.
export { gather } from './folder';
