import {info} from '../../model/events'
import type {Cause, Objection, Outcome} from '../../model/outcome'
import type {RunEnd} from '../../model/run-end'
import {someOf} from '../../model/text'
import type {RedGates} from '../../project/watched-branches'
import type {BranchWatch} from '../../workspace/unchecked/branch-watch'
import {revertCommand} from '../../workspace/unchecked/revert-command'
import {redGatesOf, worseThan} from './baseline'
import type {Baseline, Gates} from './gates'
import {inCopyOfCommit} from './in-copy'

/** Runs the gates on commits that appeared during a run, so that none is pushed unchecked or held against a task. */
export class UncheckedCommits {
  /** By commit: why the run ends there, if it does. */
  private readonly verdicts = new Map<string, Promise<RunEnd | undefined>>()
  /** Set where the run goes on although an unchecked commit has made the gates worse than this. */
  private owed?: RedGates

  constructor(
    private readonly watch: BranchWatch,
    private readonly gates: Gates,
    private readonly allowRed = false,
  ) {}

  /** The gates have just taken their baseline at `base`. Returns why no task may begin. */
  async afterBaseline(base: string): Promise<RunEnd | undefined> {
    const {watch, gates} = this
    // A gate that was stopped is missing from the baseline, like one that passed.
    if (watch.checkout.run.processLimits.stop?.aborted) return undefined
    const tip = await watch.tip()
    await watch.announce(tip)
    const [worse] = worseThan(watch.red ?? [], gates.baseline)
    if (worse && !this.allowRed && !watch.accountsFor(tip) && (await this.changesCode(tip))) {
      if (watch.red || !(await this.objectionAt(watch.own, new Map()))) return this.redEnd(tip, worse)
    }
    if (!worse || base === watch.checked) watch.pass(base, redGatesOf(gates.baseline))
    else {
      this.owed = watch.red
      watch.adopt(base)
    }
    return undefined
  }

  /** `after` is how the gates stood on the commit's tree. */
  noteLanding(base: string, commit: string, after: Baseline): Promise<void> {
    if (this.owed && worseThan(this.owed, after).length > 0) return this.watch.noteLanding(base, commit)
    this.owed = undefined
    return this.watch.noteLanding(base, commit, redGatesOf(after))
  }

  /** Returns why no task may begin on the branch as it is. */
  async beforeTask(): Promise<RunEnd | undefined> {
    const tip = await this.watch.tip()
    return this.watch.accountsFor(tip) ? undefined : this.verdictOn(tip)
  }

  /** A try that went wrong on top of a commit that is red by itself ends the run, and is not counted. */
  async excuse(outcome: Outcome, base: string | undefined): Promise<Outcome> {
    const wentWrong = ['rejected', 'blocked', 'question'].includes(outcome.kind)
    const end = wentWrong && base && !this.watch.accountsFor(base) && (await this.verdictOn(base))
    return end ? {kind: 'interrupted', end} : outcome
  }

  /** The last chance for the tip to be pushed. Returns the end as it is to be reported. */
  async beforeEnd(end: RunEnd): Promise<RunEnd> {
    if (['stopped', 'refused', 'cannot-park', 'red-gates'].includes(end.reason) || this.owed) return end
    const tip = await this.watch.tip()
    const red = tip && tip !== this.watch.checked && (await this.verdictOn(tip))
    return red ? {...red, message: `${end.message} ${red.message}`} : end
  }

  private verdictOn(commit: string): Promise<RunEnd | undefined> {
    const verdict = this.verdicts.get(commit) ?? this.examine(commit)
    this.verdicts.set(commit, verdict)
    return verdict
  }

  private async examine(commit: string): Promise<RunEnd | undefined> {
    const {watch, gates} = this
    const {own} = watch
    const baseline = gates.baseline
    await watch.announce(commit)
    const objection = await this.objectionAt(commit, baseline)
    if (!objection) {
      // A worker may have landed on top of it meanwhile.
      if (watch.own === own && !this.owed) watch.pass(commit, redGatesOf(baseline))
      watch.checkout.run.emit(info(`The gates pass on ${commit.slice(0, 7)}.`))
      return undefined
    }
    if (objection.kind !== 'rejected' || !(await this.changesCode(commit))) return undefined
    // A gate that fails without the commit too was red before, or cannot run in a copy.
    return (await this.objectionAt(own, baseline)) ? undefined : this.redEnd(commit, objection.cause)
  }

  private async changesCode(commit: string): Promise<boolean> {
    const {checkout, own} = this.watch
    return own !== '' && (await checkout.git.pathsBetween(own, commit)).some((path) => !path.startsWith(checkout.home))
  }

  /** In a copy, since the checkout may hold a task's work or the user's. */
  private async objectionAt(commit: string, baseline: Baseline): Promise<Objection | undefined> {
    const {run, project} = this.watch.checkout
    if (this.gates.commands.length === 0) return undefined
    const check = (dir: string): ReturnType<Gates['check']> => this.gates.check({dir, env: run.env}, baseline)
    return (await inCopyOfCommit(run, project.dir, commit, check)).objection
  }

  private async redEnd(commit: string, {summary}: Cause): Promise<RunEnd> {
    const {watch} = this
    const commits = someOf(await watch.foreign(commit)) || commit.slice(0, 7)
    return {
      reason: 'red-gates',
      message: `The gates are red since ${commits}, committed on ${watch.branch} during a run: ${summary.replace(/\.$/, '')}. That is not pushed, and no task is blamed for it.`,
      nextStep: `Commit a fix, or take the code back to ${watch.own.slice(0, 7)} with \`${revertCommand(watch, commit)}\`. Then run the same command again.`,
    }
  }
}
