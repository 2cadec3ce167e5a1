import {readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {expect, inject, test} from 'vitest'
import {plannedProject, Scratch} from '../../support/scratch'

const skill = readFileSync(new URL('../../../skills/ralph-wiggum/SKILL.md', import.meta.url), 'utf8')
const installed = '.claude/skills/ralph-wiggum/SKILL.md'

test('the skill is named after its folder and has a description within the limit', () => {
  expect(skill).toMatch(/^---\nname: ralph-wiggum\ndescription: [^\n:]{1,1024}\n(\w+: .*\n)*---\n/)
})

test('each command and flag in the skill exists', () => {
  const {commands} = JSON.parse(readFileSync(join(dirname(inject('bin')), '../oclif.manifest.json'), 'utf8'))
  const body = skill.slice(skill.indexOf('\n# '))
  const usage = /(?<=^|`)ralph-wiggum-cli ([^`#\n]+)/gm
  const uses = [...body.matchAll(usage)].map(([, words]) => words.replace(/"[^"]*"/g, '').split(' '))
  expect(uses.length).toBeGreaterThan(15)
  for (const words of uses) {
    const command = commands[`${words[0]}:${words[1]}`] ?? commands[words[0]]
    expect(command, words.join(' ')).toBeDefined()
    const flags = Object.values<{name: string; char?: string}>(command.flags).flatMap(({name, char}) => [
      `--${name}`,
      `-${char}`,
    ])
    for (const flag of words.filter((word) => word.startsWith('-'))) expect(flags, words.join(' ')).toContain(flag)
  }
  expect(body.replace(usage, ''), 'a flag without its command').not.toMatch(/[\s`]--?[a-z]/)
})

test('init --skill sets up a project and installs the skill for each installed agent', async () => {
  const project = new Scratch().gitInit().write('../bin/codex', '#!/bin/sh\n', 0o755)
  expect((await project.cli('init -y --skill')).exitCode).toBe(0)
  expect(project.has('.ralph-wiggum/config.json')).toBe(true)
  expect(project.read(installed)).toBe(skill)
  expect(project.read('.agents/skills/ralph-wiggum/SKILL.md')).toBe(skill)
  expect(project.has('.factory')).toBe(false)
})

test('an existing project needs no -f, and an edited copy is never lost', async () => {
  const project = plannedProject()
  expect((await project.cli('init --skill')).exitCode).toBe(0)
  expect(project.sh('git status --porcelain')).toBe('?? .claude/')
  project.write(installed, 'mine')
  expect((await project.cli('init --skill')).stderr).toContain('left alone')
  expect(project.read(installed)).toBe('mine')
  await project.cli('init --skill -f -y')
  expect([project.read(installed), project.read(`${installed}.bak`)]).toEqual([skill, 'mine'])
})
