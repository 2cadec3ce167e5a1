import {cli, cut, shellWord, someOf} from './text'

export interface IssueImport {
  dryRun: boolean
  /** `taken`: a file of that name is not this issue's, and stays as it is. */
  specs: {number: number; title: string; path: string; change: 'added' | 'updated' | 'unchanged' | 'taken'}[]
  /** The numbers of the issues whose authors are not trusted. */
  leftOut: number[]
}

/** The id is the only link from a spec to its issue: neither the issue's text nor a planner can change it. */
export function specIdOfIssue(number: number): string {
  return `github-issue-${number}`
}

export function issueOfSpec(specId: string): string | undefined {
  return specId.match(/^github-issue-([1-9]\d*)$/)?.[1]
}

/** What people write on GitHub becomes instructions for an agent that may run anything. */
export function isTrustedAuthor(association: string | null | undefined): boolean {
  return ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(association ?? '')
}

/** What a build says of its import. */
export function issueNews({dryRun, specs, leftOut}: IssueImport, label: string): string[] {
  const named = (...changes: string[]): string =>
    someOf(
      specs.filter(({change}) => changes.includes(change)).map(({number, title}) => `#${number} ${cut(title, 60)}`),
      10,
    )
  const [fresh, taken] = [named('added', 'updated'), named('taken')]
  const strangers = someOf(leftOut.map((number) => `#${number}`))
  const takeAll = `${cli} import --github --label ${shellWord(label)} --any-author`
  return [
    fresh ? `${dryRun ? 'Would import and plan' : 'Imported'} ${fresh}.` : `No new issue has the label "${label}".`,
    taken && `Left out ${taken}: another spec has the name of its file.`,
    strangers &&
      `Left out ${strangers}: not by an owner, member or collaborator. Read that first. Then \`${takeAll}\` takes it.`,
  ].filter(Boolean)
}
