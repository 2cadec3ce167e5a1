/** The last `count` first-parent commits, oldest first, and the commit before them. An empty commit is no task. */
export async function readHistory(git, count) {
  const hashes = (await git('rev-list', '--first-parent', '--reverse', `--max-count=${count + 1}`, 'HEAD')).split('\n')
  if (hashes.length <= count)
    throw new Error(`Only ${hashes.length - 1} commits follow the first one. Ask for fewer with --commits.`)
  const commits = []
  for (const [index, hash] of hashes.slice(1).entries()) {
    const parent = hashes[index]
    const [id, subject, body] = (await git('show', '--no-patch', '--format=%h%x00%s%x00%b', hash)).split('\0')
    const files = await changedFiles(git, parent, hash)
    if (files.length > 0) commits.push({id, hash, parent, subject, body, files})
  }
  return {start: hashes[0], last: hashes.at(-1), commits}
}

export async function changedFiles(git, from, to) {
  return (await git('diff-tree', '-r', '-z', '--name-only', from, to)).split('\0').filter(Boolean)
}

export function changesLockfile({files}) {
  return files.some((path) => /([.-]lock(b|file|\.json|\.yaml)?|shrinkwrap\.json|go\.sum|\.resolved)$/.test(path))
}
