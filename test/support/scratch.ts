import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {execa, execaSync} from 'execa'
import {expect, inject, onTestFinished} from 'vitest'

const standIn = fileURLToPath(new URL('stand-in.js', import.meta.url))
export const planFile = '.ralph-wiggum/implementation.json'
export const configFile = '.ralph-wiggum/config.json'

/** A throwaway folder with its own HOME, an environment built from nothing, and the stand-in as `claude`. */
export class Scratch {
  root = realpathSync.native(mkdtempSync(join(tmpdir(), 'ralph-test-')))
  dir = join(this.root, 'my shöp')
  bin = join(this.root, 'bin')
  env: Record<string, string | undefined> = {
    PATH: `${this.bin}:/usr/bin:/bin`,
    HOME: join(this.root, 'home'),
    TMPDIR: join(this.root, 'tmp'),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    // Shared by all tests, and beside the package, so that it goes with it.
    NODE_COMPILE_CACHE: join(inject('bin'), '../../compile-cache'),
    GIT_CONFIG_NOSYSTEM: '1',
    STAND_IN: this.root,
    RALPH_CLAUDE_BINARY: standIn,
  }
  #children = []

  constructor() {
    for (const folder of [this.dir, this.bin, this.env.HOME, this.env.TMPDIR]) mkdirSync(folder)
    if (process.platform === 'win32') {
      const {PATH, PATHEXT, SystemRoot, ComSpec} = process.env
      const {HOME, TMPDIR} = this.env
      Object.assign(this.env, {PATH, PATHEXT, SystemRoot, ComSpec, USERPROFILE: HOME, TEMP: TMPDIR, TMP: TMPDIR})
    } else {
      symlinkSync(process.execPath, join(this.bin, 'node'))
    }
    // No test may talk to the machine's own power management.
    for (const name of ['caffeinate', 'systemd-inhibit']) this.write(`../bin/${name}`, '#!/bin/sh\n', 0o755)
    onTestFinished(async () => {
      for (const child of this.#children) child.kill()
      await Promise.all(this.#children)
      rmSync(this.root, {recursive: true, force: true, maxRetries: 3})
    })
  }

  /** Runs the built program. Await it for the result, or keep it to signal the process. */
  cli(args: string | string[], {env = {}, ...options} = {}) {
    const argv = [inject('bin'), ...(typeof args === 'string' ? args.split(' ') : args)]
    return this.start(process.execPath, argv, {env: {...this.env, ...env}, ...options})
  }

  /** Starts any program, which is ended with the test. It gets only `env`, by default this folder's own. */
  start(command: string, args: string[], options = {}) {
    const defaults = {cwd: this.dir, env: this.env, extendEnv: false, reject: false, all: true, input: ''}
    const child = execa(command, args, {...defaults, ...options})
    this.#children.push(child)
    return child
  }

  async status() {
    return JSON.parse((await this.cli('status --json')).stdout)
  }

  sh(command: string): string {
    return execaSync('sh', ['-c', command], {cwd: this.dir, env: this.env, extendEnv: false}).stdout
  }

  git(...args: string[]): string {
    return execaSync('git', args, {cwd: this.dir, env: this.env, extendEnv: false}).stdout
  }

  write(path: string, content: unknown, mode?: number) {
    mkdirSync(dirname(join(this.dir, path)), {recursive: true})
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`
    writeFileSync(join(this.dir, path), text, {mode})
    return this
  }

  read(path: string): string {
    return readFileSync(join(this.dir, path), 'utf8')
  }

  has(path: string): boolean {
    return existsSync(join(this.dir, path))
  }

  async waitFor(path: string) {
    await expect.poll(() => this.has(path), {interval: 20}).toBe(true)
  }

  gitInit() {
    this.git('init', '-q', '-b', 'main')
    // Written directly, which spares each test two processes. Without maintenance, each commit starts one fewer too.
    const settings = '[user]\n\tname = Tester\n\temail = tester@example.com\n[maintenance]\n\tauto = false\n'
    appendFileSync(join(this.dir, '.git/config'), settings)
    return this
  }

  commit(message = 'start') {
    this.git('add', '-A')
    this.git('commit', '-q', '--allow-empty', '-m', message)
    return this
  }

  /** Commit subjects, oldest first. */
  log(revision = 'HEAD'): string[] {
    return this.sh(`git log --reverse --format=%s ${revision}`).split('\n')
  }

  /**
   * What the stand-in does: by task id or `*`, one turn or one per call. A turn runs `sh` or `node`, prints `events` and `stderr`,
   * answers `say` (null for no answer) at `cost`, then exits with `exit` or `hang`s. By default it writes `<id>.txt`.
   * A reviewer or an auditor goes by `review:<id>` or `review:*`, and by default only says done. A probe goes by `probe`.
   */
  script(turns: object) {
    return this.write('../script.json', turns)
  }

  /** Each start of the stand-in: task, prompt, args, cwd, env and pid. */
  calls() {
    return this.has('../calls.jsonl') ? jsonLines(this.read('../calls.jsonl')) : []
  }

  tasks() {
    const tasks = JSON.parse(this.read(planFile)).specs.flatMap((spec) => spec.tasks)
    return Object.fromEntries(tasks.map((task) => [task.id, task]))
  }

  statuses() {
    return Object.values(this.tasks()).map((task) => task.status)
  }
}

export function jsonLines(text: string) {
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
}

/** A repository with a committed plan: the spec "cart", whose tasks are given by id or in full. */
export function plannedProject(tasks: (string | object)[] = ['a', 'b'], config: object = {}) {
  const entries = tasks
    .map((task) => (typeof task === 'string' ? {id: task} : task))
    .map((task) => ({id: task.id, description: `Build ${task.id}`, status: 'pending', ...task}))
  const spec = {id: 'cart', file: 'specs/cart.md', name: 'Cart', priority: 1, status: 'pending', tasks: entries}
  return new Scratch()
    .gitInit()
    .write('README.md', '# Shop\n')
    .write('.ralph-wiggum/.gitignore', 'config.local.json\nlogs/\n')
    .write('.ralph-wiggum/specs/cart.md', '# Cart\n')
    .write(configFile, {projectName: 'shop', qualityGates: ['test ! -e broken'], ...config})
    .write(planFile, {version: 1, updatedAt: '2026-01-01T00:00:00Z', updatedBy: 'user', specs: [spec]})
    .commit()
}
