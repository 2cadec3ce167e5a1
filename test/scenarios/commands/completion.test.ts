import {execa} from 'execa'
import {describe, expect, inject, test} from 'vitest'
import which from 'which'
import Completion from '../../../src/commands/completion'
import {shellWord} from '../../../src/model/text'
import {hasPty} from '../../support/dialogue'
import {Scratch} from '../../support/scratch'

/** What is typed after the program's name, and what it becomes on Tab. */
const completed = [
  ['bui', 'build'],
  ['che', 'check'],
  ['--vers', '--version'],
  ['noti', 'notify'],
  ['task sh', 'task show'],
  ['task add x --cr', 'task add x --criteria'],
  ['build --once --allow-d', 'build --once --allow-dirty'],
  ['build --spec plan --ret', 'build --spec plan --retry'],
  ['init --gate a --ga', 'init --gate a --gate'],
  ['build --sandbox bw', 'build --sandbox bwrap'],
  ['build --sandbox=bw', 'build --sandbox=bwrap'],
  ['plan -a gem', 'plan -a gemini'],
  ['-C my', '-C my notes.md'],
  ['status -C my', 'status -C my notes.md'],
  ['-C plan task sh', '-C plan task show'],
  ['-C . build --allow-d', '-C . build --allow-dirty'],
  ['completion z', 'completion zsh'],
  ['loop --prompt-file my', 'loop --prompt-file my notes.md'],
  ['report -o my', 'report -o my notes.md'],
  ['import --dry-run my', 'import --dry-run my notes.md'],
]
const leftAlone = ['my', 'hel', 'status my', 'status --onc', 'build --spec my', 'task bui', 'build -- --onc']
const cases = [...completed, ...leftAlone.map((line) => [line, line])]

function withProgram() {
  return new Scratch()
    .write('my notes.md', '')
    .write('../bin/ralph-wiggum-cli', `#!/bin/sh\nexec node ${shellWord(inject('bin'))} "$@"\n`, 0o755)
}

function installLine(shell: string): string {
  const {command} = Completion.examples.find(({command}) => command.includes(`completion ${shell}`))
  return command.replace('<%= config.bin %>', 'ralph-wiggum-cli')
}

/** Types each line, Tab and Enter on a real terminal, and returns the arguments that the shell passed on. */
async function pressTab(scratch: Scratch, shell: string, rcFile: string, setUp: string) {
  scratch.write(rcFile, `${setUp}\nralph-wiggum-cli() { echo "$*" >> ../ran; }\nPS1='ready> '\n`)
  const env = {...scratch.env, TERM: 'xterm', SHELL: '/bin/sh'}
  const terminal = execa('script', ['-qec', shell, '/dev/null'], {cwd: scratch.dir, env, extendEnv: false})
  terminal.stdin.write(`${cases.map(([line]) => `ralph-wiggum-cli ${line}\t\r`).join('')}exit\r`)
  await terminal
  // After a flag that takes a value, zsh leaves an = for it.
  return scratch.read('../ran').replace(/=$/gm, '').trimEnd().split('\n')
}

const lacks = (...needs: unknown[]) => !process.env.CI && !needs.every(Boolean)
const installed = (shell: string) => which.sync(shell, {nothrow: true})
const expected = cases.map(([, line]) => line)

test.skipIf(lacks(hasPty, installed('bash')))('bash completes', async () => {
  const shell = `${installed('bash')} --rcfile ../bashrc`
  expect(await pressTab(withProgram(), shell, '../bashrc', installLine('bash'))).toEqual(expected)
})

describe.skipIf(lacks(hasPty, installed('zsh')))('zsh completes', () => {
  const compinit = 'autoload -U compinit; compinit -u'
  test.each([
    ['from .zshrc', `${compinit}; ${installLine('zsh')}`],
    ['from a file in fpath', `ralph-wiggum-cli completion zsh > ~/_ralph-wiggum-cli; fpath+=~; ${compinit}`],
  ])('%s', async (_, setUp) => {
    expect(await pressTab(withProgram(), `${installed('zsh')} -d`, '../home/.zshrc', setUp)).toEqual(expected)
  })
})

test.skipIf(lacks(installed('fish')))('fish completes', async () => {
  const scratch = withProgram()
  const script = `${installLine('fish')}; for line in $argv; complete -C "ralph-wiggum-cli $line"; echo .; end`
  const options = {cwd: scratch.dir, env: scratch.env, extendEnv: false}
  const {stdout, stderr} = await execa(installed('fish'), ['-c', script, '--', ...cases.map(([line]) => line)], options)
  const offers = stdout.split(/^\.$/m).map((offered) =>
    offered
      .trim()
      .split('\n')
      .map((row) => row.split('\t')[0]),
  )
  // Where nothing starts with the word, fish also offers what merely contains its letters.
  const results = cases.map(([line], index) => {
    const word = line.split(' ').at(-1)
    const fitting = offers[index].filter((offer) => offer.startsWith(word))
    return line.slice(0, -word.length) + (fitting.join('|') || word)
  })
  expect([results, stderr]).toEqual([expected, ''])
})

test.each(['completion', 'completion tcsh'])('"%s" names the shells', async (line) => {
  const {exitCode, stderr} = await new Scratch().cli(line)
  expect(exitCode).toBe(2)
  expect(stderr).toMatch(/bash.*zsh.*fish/)
})
