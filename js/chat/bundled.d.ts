// What the build puts in the place of this import.
declare module "*/chat.css" {
  const source: string;
  export default source;
}
