import {createHash} from 'node:crypto'
import {lstatSync, readdirSync, readFileSync, readlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'vitest'
import type {Scratch} from '../../support/scratch'
import {ignoredFiles, refsOf} from './users-repository'

const setAside = '.git/ralph-wiggum/project/set-aside'
const linesOf = (project: Scratch, command: string) => project.sh(`${command} || :`).split('\n').filter(Boolean)
const traced = `-hoE '(user:[a-z0-9]+|task:[a-z][0-9]+[.])'`
const linesInCommit = (project: Scratch, commit: string) =>
  linesOf(project, `git grep ${traced} ${commit} -- . ':!.ralph-wiggum'`)
const linesOnDisk = (project: Scratch, folder: string) =>
  linesOf(project, `grep -rs --exclude-dir=.git --exclude-dir=.ralph-wiggum ${traced} ${folder}`)

/** Oldest first. One without a task is the product's own, or a stray. */
function commitsSince(project: Scratch, start: string) {
  const format = '%H%x09%(trailers:key=Ralph-Task,valueonly,separator=%x2C)'
  return linesOf(project, `git log --reverse --format="${format}" ${start}..main`).map((line) => line.split('\t'))
}

export function expectUsersThingsKept(project: Scratch, before: ReturnType<typeof refsOf>, output: string, night) {
  // A branch that was forced elsewhere may have been moved by the user, who is given a command for it.
  for (const [, command] of [...output.matchAll(/If that was not you: (.*)/g)].reverse()) project.sh(command)
  const now = refsOf(project)
  for (const [name, commit] of Object.entries(before.refs)) {
    if (night.mayPassForTheUser(name)) expect(project.git('for-each-ref', '--contains', commit), name).not.toBe('')
    else expect(now.refs[name], `the user's ${name}`).toBe(commit)
  }
  expect(now.stashes, "the user's stash").toEqual(expect.arrayContaining(before.stashes))
  expect(project.git('merge-base', before.main, 'main'), "the user's history").toBe(before.main)
  for (const [path, text] of Object.entries(ignoredFiles)) {
    const places = [path, ...linesOf(project, `ls -d ${setAside}/*/${path} 2> /dev/null`)]
    const versions = places.map((place) => project.sh(`cat ${place} 2> /dev/null; echo`))
    expect(versions, `the user's ${path}`).toContain(text)
  }
  expect(project.sh('git branch --show-current; git status --porcelain'), 'the checkout').toBe('main')
}

export function expectOnlyOwnWorkCommitted(project: Scratch, start: string) {
  const landed = new Set<string>()
  for (const [commit, id] of commitsSince(project, start)) {
    if (!id) expect(linesOf(project, `git show --format= --name-only ${commit} -- ':!.ralph-wiggum'`)).toEqual([])
    const lines = linesInCommit(project, commit)
    const foreign = lines.filter((line) => !landed.has(line) && !(id && line.startsWith(`task:${id}`)))
    expect(foreign, `what is not its own in the commit of ${id}`).toEqual([])
    for (const line of lines) landed.add(line)
  }
}

export function expectCommitsAsChecked(project: Scratch, start: string) {
  for (const [commit, id] of commitsSince(project, start).filter(([, task]) => task)) {
    const folder = `../tasks/${id}/seen`
    const seen = entriesBelow(join(project.dir, folder))
    const listed = project.git('ls-tree', '-r', '-z', commit).split('\0')
    const committed = listed.filter((entry) => entry && !entry.includes('\t.ralph-wiggum/'))
    expect(seen, `what the gates saw of the commit of ${id}`).toEqual(expect.arrayContaining(committed))

    const leftOut = seen.filter((entry) => !committed.includes(entry)).map((entry) => entry.split('\t')[1])
    project.write('../left-out', leftOut.join('\0'))
    const git = `git --git-dir="$PWD/.git" -C ${folder} --work-tree=.`
    const ignored = project.sh(`${git} check-ignore --no-index -z --stdin < ../left-out || :`).split('\0')
    const missing = leftOut.filter((path) => !ignored.includes(path))
    expect(missing, `seen by the gates, not ignored, and not in the commit of ${id}`).toEqual([])
  }
}

export function expectEveryTaskSettled(project: Scratch, start: string) {
  const landed = commitsSince(project, start)
  const onDisk = [...linesOnDisk(project, setAside), ...linesOnDisk(project, '.')]
  for (const {id, status, blockedReason} of Object.values(project.tasks())) {
    const commits = landed.filter(([, task]) => task === id).map(([commit]) => commit)
    expect(commits.length, `the commits of ${id}, which is ${status}`).toBe(status === 'completed' ? 1 : 0)
    if (status !== 'completed') {
      expect(['blocked', 'failed'], `the status of ${id}`).toContain(status)
      expect(blockedReason, `the reason of ${id}`).toMatch(/\w/)
    }
    const saved = linesOf(
      project,
      `git rev-list --glob='refs/*/parked/${id}*' --glob='refs/*/landed/${id}*' --not main`,
    )
    const kept = new Set([...onDisk, ...[...commits, ...saved].flatMap((commit) => linesInCommit(project, commit))])
    const left = linesOnDisk(project, `../tasks/${id}/left`).filter((line) => line.startsWith(`task:${id}`))
    const lost = left.filter((line) => !kept.has(line))
    expect(lost, `the lost work of ${id}`).toEqual([])
  }
}

/** As `git ls-tree` would list them. */
function entriesBelow(folder: string, prefix = ''): string[] {
  return readdirSync(join(folder, prefix)).flatMap((name) => {
    const path = prefix + name
    const file = join(folder, path)
    const stats = lstatSync(file)
    if (stats.isDirectory()) return entriesBelow(folder, `${path}/`)
    const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer')
    const blob = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')
    const fileMode = stats.mode & 0o100 ? '100755' : '100644'
    return `${stats.isFile() ? fileMode : '120000'} blob ${blob}\t${path}`
  })
}
