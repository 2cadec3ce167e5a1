import {once} from 'node:events'
import {launchChromium} from '../chromium.js'
import {bin, interleaved, spread, tasksOf, withProject} from './project.js'

/** From the start of the command until a browser that is already open shows every task, and then until it shows a diff. */
async function timeOpening(browser, node, count) {
  const page = await browser.newPage()
  const began = performance.now()
  const server = node(bin, 'report', '--serve')
  const ended = server.catch((error) => error)
  try {
    const [address] = await once(server.stdout, 'data', {signal: AbortSignal.timeout(60_000)})
    await page.goto(String(address).trim())
    await page.waitForFunction((all) => document.querySelectorAll('.entry').length === all, count)
    const list = performance.now() - began
    await page.waitForSelector('.line')
    const asked = performance.now()
    await page.keyboard.press('j')
    await page.waitForFunction(() => document.querySelector('.file code')?.textContent === 't1')
    return {list, diff: performance.now() - asked}
  } finally {
    server.kill()
    await ended
    await page.close()
  }
}

async function afterBuildOf(browser, count) {
  const [rounds] = await withProject({tasks: tasksOf(count)}, async ({node}) => {
    await node(bin, 'build')
    return interleaved(5, () => timeOpening(browser, node, count))
  })
  const [lists, diffs] = [rounds.map(({list}) => list), rounds.map(({diff}) => diff)]
  return `${count} tasks: ${spread(lists)} ms until the list shows, and ${spread(diffs)} ms for a diff`
}

export async function servedReport() {
  const browser = await launchChromium()
  try {
    return [await afterBuildOf(browser, 1000), await afterBuildOf(browser, 10)]
  } finally {
    await browser.close()
  }
}
