import type {Git} from '../../system/git'

const mostOfOurs = 200
const mostOfTheirs = 1000

/**
 * The newest commit of our branch up to which `theirs` has taken the work by a squash or a rebase. Git knows nothing of
 * that, and would find conflicts wherever either side has changed the same lines since.
 */
export async function squashedCommit(
  {git, home}: {git: Git; home: string},
  ours: string,
  theirs: string,
): Promise<string | undefined> {
  const list = async (most: number, range: string): Promise<string[]> =>
    (await git.run(['rev-list', '--first-parent', `--max-count=${most}`, range, '--'])).split('\n').filter(Boolean)
  const work = ['--', '.', `:(exclude,literal)${home}`]
  const pathsIn = async (from: string, to: string): Promise<string[]> =>
    (await git.pathsBetween(from, to)).filter((path) => !path.startsWith(home))
  const patchOf = async (from: string, to: string): Promise<string> => {
    const input = await git.run(['diff-tree', '-p', '-U0', '--full-index', from, to, ...work], {literal: false})
    return (await git.run(['patch-id', '--stable'], {input: `${input}\n`})).replace(/ .*/s, '')
  }

  const [own, others] = [await list(mostOfOurs, `${theirs}..${ours}`), await list(mostOfTheirs, `${ours}..${theirs}`)]
  if (own.length === 0) return undefined
  const touched = await touchedBy(git, others)
  for (const commit of own) {
    const fork = await git.ask(['merge-base', commit, theirs])
    const paths = fork ? await pathsIn(fork, commit) : []
    if (!fork || paths.length === 0) continue
    const stretches = stretchesTouching(others, touched, new Set(paths), home)
    const patch = stretches.length > 0 && (await patchOf(fork, commit))
    for (const [oldest, newest] of stretches)
      if ((await git.resolve(`${oldest}^`)) && (await patchOf(`${oldest}^`, newest)) === patch) return commit
  }
  return undefined
}

async function touchedBy(git: Git, commits: readonly string[]): Promise<Map<string, string[]>> {
  const touched = new Map(commits.map((commit): [string, string[]] => [commit, []]))
  const input = `${commits.join('\n')}\n`
  let paths: string[] | undefined
  for (const field of (await git.run(['diff-tree', '--stdin', '-r', '-z', '--name-only'], {input})).split('\0')) {
    if (touched.has(field)) paths = touched.get(field)
    else if (field) paths?.push(field)
  }
  return touched
}

/** The unbroken runs of `commits`, which are newest first, that together change exactly these paths. */
function stretchesTouching(
  commits: readonly string[],
  touched: ReadonlyMap<string, string[]>,
  wanted: ReadonlySet<string>,
  home: string,
): [oldest: string, newest: string][] {
  const stretches: [string, string][] = []
  for (const [index, newest] of commits.entries()) {
    const seen = new Set<string>()
    for (const oldest of commits.slice(index)) {
      const paths = (touched.get(oldest) ?? []).filter((path) => !path.startsWith(home))
      if (paths.some((path) => !wanted.has(path))) break
      for (const path of paths) seen.add(path)
      if (paths.length > 0 && seen.size === wanted.size) stretches.push([oldest, newest])
    }
  }
  // A rebase has as many commits as the branch, and a file that changes every day must not cost minutes.
  return stretches.slice(0, mostOfOurs)
}
