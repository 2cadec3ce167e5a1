// Regenerates the README's pictures from a real build of the demo, with its scripted agent. Needs tmux and Chromium.
import {execFileSync, spawn} from 'node:child_process'
import {once} from 'node:events'
import {cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {pathToFileURL} from 'node:url'
import which from 'which'
import {bundle, checkout} from './bundle.js'
import {launchChromium} from './chromium.js'
import {terminalPage} from './terminal-page.js'

const columns = 100
const bin = join(checkout, 'bin/run.js')
const tmuxPath = which.sync('tmux')
const browser = await launchChromium()
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-pictures-')))
const project = join(scratch, 'bill-splitter')
const env = {
  PATH: [join(scratch, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
  HOME: scratch,
  LANG: 'C.UTF-8',
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_update_notifier: 'false',
  RALPH_CLAUDE_BINARY: join(checkout, 'demo/stand-in.js'),
}
const run = (command, ...args) => execFileSync(command, args, {cwd: project, env, encoding: 'utf8'})
const cli = (...args) => run(process.execPath, bin, ...args)
// A server of its own, away from the user's sessions and settings.
const tmux = (...args) => run(tmuxPath, '-u', '-f', '/dev/null', '-S', join(scratch, 'tmux'), ...args)

try {
  await bundle(checkout)
  planProject()
  const screen = await watchBuild()
  const page = await browser.newPage({viewport: {width: 960, height: 900}})
  await page.setContent(terminalPage(screen, columns))
  await save(page, page.locator('pre'), 'live-view.png')
  cli('report', '-o', join(scratch, 'report.html'))
  await page.goto(pathToFileURL(join(scratch, 'report.html')).href)
  const {y, height} = await page.locator('#task-1').boundingBox()
  await page.setViewportSize({width: 960, height: Math.ceil(y + height + 8)})
  await save(page, page, 'report.png')
  await reviewNight()
} finally {
  await browser.close()
  rmSync(scratch, {recursive: true, force: true})
}

function planProject() {
  cpSync(join(checkout, 'demo/project'), project, {recursive: true})
  mkdirSync(join(scratch, 'bin'))
  for (const name of ['caffeinate', 'systemd-inhibit']) {
    writeFileSync(join(scratch, 'bin', name), '#!/bin/sh\nexec sleep 120\n', {mode: 0o755})
  }
  run('git', 'init', '--quiet', '--initial-branch=main')
  run('git', 'config', 'user.name', 'Ralph demo')
  run('git', 'config', 'user.email', 'demo@example.com')
  run('git', 'add', '--all')
  run('git', 'commit', '--quiet', '--message', 'chore: start the bill splitter')
  cli('init', '--yes', '--agent', 'claude')
  cpSync(join(checkout, 'demo/specs'), join(project, '.ralph-wiggum/specs'), {recursive: true})
  cli('plan')
}

/** Lets the build run to its end, and returns the screen as it was while the third task was being written. */
async function watchBuild() {
  const build = ['env', 'DEMO_PAUSE_MS=1500', process.execPath, bin, 'build']
  tmux('set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x', String(columns), '-y', '40', ...build)
  try {
    let moment
    const deadline = Date.now() + 180_000
    while (tmux('display-message', '-p', '#{pane_dead}').trim() === '0') {
      if (Date.now() > deadline) throw new Error('The build did not end.')
      const screen = tmux('capture-pane', '-p', '-e')
      if (/split-3[\s\S]*receipt\.js/.test(screen)) moment ??= screen.trimEnd()
      await sleep(150)
    }
    if (!moment) throw new Error(`The live view never showed the third task:\n${tmux('capture-pane', '-p')}`)
    return moment
  } finally {
    tmux('kill-server')
  }
}

/** The served report, while a comment is being written. */
async function reviewNight() {
  const server = spawn(process.execPath, [bin, 'report', '--serve'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  try {
    const [address] = await once(server.stdout, 'data', {signal: AbortSignal.timeout(60_000)})
    const page = await browser.newPage({viewport: {width: 1180, height: 860}, deviceScaleFactor: 1.5})
    await page.goto(String(address).trim())
    await page.getByRole('link', {name: 'Split a bill into shares'}).click()
    await page.getByLabel('Read', {exact: true}).check()
    await page.getByRole('link', {name: 'Add a tip to a bill'}).click()
    await page.getByRole('button', {name: 'Comment on src/tip.js:2'}).click()
    await page.keyboard.type('Refuse a negative tip.')
    await page.mouse.move(0, 0)
    await save(page, page, 'served-report.png')
  } finally {
    server.kill()
  }
}

async function save(page, subject, name) {
  const text = await page.innerText('body')
  if (text.includes(scratch) || text.includes(checkout)) throw new Error(`${name} would show a local path:\n${text}`)
  await subject.screenshot({path: join(checkout, 'docs/images', name)})
  console.log(`Wrote docs/images/${name}`)
}
