import {type Cause, errorHash, type Failure, type Outcome} from '../model/outcome'
import {cut, oneLine} from '../model/text'

/** These say nothing against the work, which may have come further each time. */
const notAboutTheWork: readonly Cause['kind'][] = ['timeout', 'context', 'crash', 'merge']

/** One job's failed tries: how many are spent, and what the next is told of them. */
export class TryRecord {
  /** The branch that took the work, once the job has started over. */
  abandonedOn?: string
  private readonly failed: {number: number; cause: Cause}[] = []
  private readonly forgiven = new Set<Cause['kind']>()
  private hasPassedSince = false

  constructor(
    private readonly most: number,
    public spent: number,
  ) {}

  /** After the coming one. */
  get left(): number {
    return this.most - this.spent - 1
  }

  /** One line on each, oldest first. That a loop's request is not met yet is no failure. */
  get lines(): string[] {
    return this.failed.filter(({cause}) => cause.kind !== 'unfinished').map(lineOn)
  }

  get failure(): Failure | undefined {
    const cause = this.failed.at(-1)?.cause
    if (!cause || this.hasPassedSince) return undefined
    return {...cause, earlier: this.lines.slice(0, -1), abandonedOn: this.abandonedOn}
  }

  /** Whether one try is left, and the two before it failed in the same way. */
  get isStuck(): boolean {
    const [before, last] = this.failed.slice(-2).map(({cause}) => cause)
    if (!before || !last || this.left !== 0 || this.abandonedOn) return false
    return !notAboutTheWork.includes(last.kind) && errorHash(before) === errorHash(last)
  }

  /** Good work that another task overtook gets one more try for free, and so does a session that was lost. */
  isFree(outcome: Outcome): boolean {
    if (outcome.kind !== 'rejected') return false
    const {kind, resumeFailed = false} = outcome.cause
    return (kind === 'merge' || resumeFailed) && !this.forgiven.has(kind)
  }

  noteFailed(cause: Cause): void {
    this.failed.push({number: this.spent + 1, cause})
    this.hasPassedSince = false
    if (this.isFree({kind: 'rejected', cause})) this.forgiven.add(cause.kind)
    else this.spent += 1
  }

  notePassed(): void {
    this.hasPassedSince = true
  }
}

function lineOn({number, cause: {summary, lastWords}}: {number: number; cause: Cause}): string {
  const said = lastWords ? ` (the agent said: ${cut(oneLine(lastWords), 200)})` : ''
  return `Try ${number}: ${cut(oneLine(summary), 300)}${said}`
}
