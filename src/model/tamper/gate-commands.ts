import {posix} from 'node:path'

const interpreter = /^((ba|z|da)?sh|node|tsx|bun|deno|python[\d.]*|ruby|perl|pwsh|source|\.)$/
const prefix = /^(-|\w+=|(env|time|exec|run|npx|uv|poetry|bundle)$)/
/** A gate that starts the product does not make the product a check. */
const productCode = /^(src|lib|app|dist)\/|^(index|main|app|cli|manage)\.\w+$/

/** The simple commands of some shell lines, each as its words. */
function commandsOf(lines: readonly string[]): string[][] {
  return lines.flatMap((line) => line.split(/[;&|()\n]/)).map((command) => command.match(/[^\s'"]+/g) ?? [])
}

/** Matches the end of the path, because the project may sit below the repository root. */
export function isGateScript(path: string, gates: readonly string[]): boolean {
  return commandsOf(gates).some((words) => {
    const program = words.find((word) => !prefix.test(word) && !interpreter.test(word))
    if (!program) return false
    const isFile =
      program.includes('/') || words.slice(0, words.indexOf(program)).some((word) => interpreter.test(word))
    const script = posix.normalize(program).replace(/^(\.\.\/)+/, '')
    return isFile && !productCode.test(script) && `/${path}`.endsWith(`/${script}`)
  })
}

/** What follows `runner` in each command that has it. */
export function argumentsOf(runner: RegExp, lines: readonly string[]): string[][] {
  return commandsOf(lines).flatMap((words) => {
    const at = words.findIndex((word) => runner.test(word))
    return at < 0 ? [] : [words.slice(at + 1)]
  })
}
