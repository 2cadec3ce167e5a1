// Lets `npm test` and `npm run demo` work on a fresh clone.
import {execSync} from 'node:child_process'
import {existsSync} from 'node:fs'

const root = new URL('..', import.meta.url)
if (!existsSync(new URL('node_modules/.package-lock.json', root))) {
  execSync('npm ci --include=dev', {cwd: root, stdio: 'inherit'})
}
