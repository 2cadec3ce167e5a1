import {existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs'
import {devNull, homedir, tmpdir} from 'node:os'
import {delimiter, dirname, join} from 'node:path'
import {execa} from 'execa'

/** How package managers find their registry, its certificate and their cache. No token is among these. */
const passedOn = [
  /^npm_config_(registry|cache|cafile|store_dir|nodedir)$/i,
  /^COREPACK_(HOME|NPM_REGISTRY|INTEGRITY_KEYS)$/,
  /^(PIP|UV|POETRY)_(INDEX_URL|CACHE_DIR|CERT)$/,
  /^(GOPROXY|GOCACHE|GOMODCACHE|RUSTUP_HOME)$/,
  /^(https?|no)_proxy$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE|GIT_SSL_CAINFO)$/,
]

function inherited() {
  const rustup = join(homedir(), '.rustup')
  const folders = process.env.PATH.split(delimiter)
  return {
    ...(existsSync(rustup) && {RUSTUP_HOME: rustup}),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.some((rule) => rule.test(name)))),
    // `npm run` puts our own tools on the PATH, where they would stand in for ones that were never installed.
    PATH: folders.filter((folder) => !/node_modules[/\\]\.bin$/.test(folder)).join(delimiter),
  }
}

/** A throwaway folder with its own HOME and an environment built from nothing. */
export class Scratch {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-replay-')))
  /** The copy that all checkouts come from, so that nothing can be pushed to the user's repository. */
  original = this.path('original.git')

  constructor(env) {
    const own = {HOME: this.path('home'), TMPDIR: this.path('tmp'), LANG: 'C.UTF-8', GIT_CONFIG_SYSTEM: devNull}
    this.env = {...inherited(), ...own, ...env}
    mkdirSync(own.TMPDIR)
    this.write('home/.gitconfig', '[user]\nname = Replay\nemail = replay@example.com\n')
  }

  path(...parts) {
    return join(this.root, ...parts)
  }

  write(path, content) {
    const file = this.path(path)
    mkdirSync(dirname(file), {recursive: true})
    writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`)
    return file
  }

  /** An execa for this folder and environment. */
  in(cwd, options) {
    return execa({cwd, env: this.env, extendEnv: false, stdin: 'ignore', all: true, ...options})
  }

  async git(cwd, ...args) {
    return (await this.in(cwd)('git', args)).stdout
  }

  /** A fresh clone at `commit`, in place of any earlier one of that name. */
  async checkOut(name, commit, from = this.original) {
    const dir = this.path(name, 'project')
    rmSync(dir, {recursive: true, force: true})
    await this.git(this.root, 'clone', '--quiet', '--no-checkout', from, dir)
    await this.git(dir, 'checkout', '--quiet', '--no-track', '-B', 'replay', commit)
    await this.git(dir, 'submodule', '--quiet', 'update', '--init', '--recursive')
    return dir
  }
}
