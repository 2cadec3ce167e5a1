declare module '*.hbs' {
  const source: string
  export default source
}

declare module '*.md' {
  const source: string
  export default source
}
