import {basename} from 'node:path'
import {globMatcher} from '../../model/globs'
import {type Objection, rejected} from '../../model/outcome'
import {someOf} from '../../model/text'
import type {Checkout} from '../checkout'
import {brief} from '../park/set-aside-store'

/**
 * A worker lacks the user's ignored files, so only the checkout shows what its `files` do to them. Call this before
 * they arrive there, and the result afterwards.
 */
export async function watchForExposure(
  checkout: Checkout,
  files: readonly string[],
): Promise<() => Promise<Objection | undefined>> {
  if (!files.some((path) => basename(path) === '.gitignore')) return async () => undefined
  const {ignored} = await checkout.status()
  const wasIgnored = (path: string): boolean =>
    ignored.some((entry) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry))
  const isAllowed = globMatcher(checkout.run.config.commit.allow)
  return async () => {
    const exposed = checkout
      .work((await checkout.status()).changes)
      .flatMap(({path, staged}) => (!staged && wasIgnored(path) && !isAllowed(path) ? brief(path) : []))
    if (exposed.length === 0) return undefined
    const names = someOf([...new Set(exposed)])
    return rejected(
      'tree',
      `Git would stop ignoring these files in the user's checkout: ${names}. Put their rules back in .gitignore.`,
    )
  }
}
