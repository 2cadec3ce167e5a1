import {join} from 'node:path'
import {pathToFileURL} from 'node:url'
import {afterAll, beforeAll, describe, expect, onTestFinished, test} from 'vitest'
import {chromiumPath, launchChromium} from '../../../scripts/chromium.js'
import {hostile, projectAfterNight} from '../../support/night'

const skipped = !chromiumPath && process.env.CI !== 'true'
if (skipped) process.stderr.write('Chromium is not on the PATH, so the report is not tested in a browser.\n')

describe.skipIf(skipped)('the report in Chromium', () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>
  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(() => browser?.close())

  async function open(text?: string, width = 1000) {
    const project = projectAfterNight(text)
    await project.cli('report -o page.html')
    const page = await browser.newPage({viewport: {width, height: 800}})
    onTestFinished(() => page.close())
    const requests: string[] = []
    page.on('request', (request) => requests.push(request.url()))
    const address = pathToFileURL(join(project.dir, 'page.html')).href
    await page.goto(address)
    return {page, requests, address}
  }

  test('has the needs first, a lane per worker and the images, in light and dark, with no request', async () => {
    const {page, requests, address} = await open()
    expect(await page.locator('h2').allInnerTexts()).toEqual([
      'Needs you',
      'Worth a look',
      'Timeline',
      'Tasks',
      'Warnings',
    ])
    expect(await page.locator('.lane').count()).toBe(2)
    const lane = await page.locator('.lane').last().boundingBox()
    const bar = await page.locator('.lane').last().locator('.bad').boundingBox()
    expect((bar.x - lane.x) / lane.width).toBeCloseTo(0.05)
    expect(bar.width / lane.width).toBeCloseTo(0.25)
    expect(await page.innerText('#task-1')).toMatch(/abc1234 · 39m 0s · 2.0k tokens · \$1.00[\s\S]*src\/cart.ts/)
    expect(await page.$$eval('#task-1 img', (images) => images.map((image) => image.naturalWidth))).toEqual([1])

    const inkIsLighter = async (colorScheme) => {
      await page.emulateMedia({colorScheme})
      const {color, backgroundColor} = await page.$eval('body', (body) => ({...getComputedStyle(body)}))
      return Number(color.match(/\d+/)) > Number(backgroundColor.match(/\d+/))
    }
    expect([await inkIsLighter('light'), await inkIsLighter('dark')]).toEqual([false, true])
    expect(requests).toEqual([address])
  })

  test('shows markup as text, within the width of a phone', async () => {
    const {page, requests, address} = await open(`${hostile} ${'long'.repeat(60)}`, 320)
    for (const summary of await page.$$('details:not([open]) summary')) await summary.click()
    expect(await page.innerText('#needs .said')).toContain(
      '<script>document.title=1</script> $(touch pwned) {{project}}',
    )
    expect(await page.content()).not.toContain('\u001b')
    expect(await page.locator('script, [onerror]').count()).toBe(0)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
    expect(requests).toEqual([address])
  })

  test('would run no script and load no file, even if markup got in', async () => {
    const {page} = await open()
    await page.evaluate(() => {
      window.refused = new Set()
      document.addEventListener('securitypolicyviolation', (event) => window.refused.add(event.effectiveDirective))
      document.body.insertAdjacentHTML('beforeend', '<img src="pixel.png" onerror="document.title=1">')
    })
    await expect.poll(() => page.evaluate(() => [...window.refused].sort())).toEqual(['img-src', 'script-src-attr'])
  })
})
