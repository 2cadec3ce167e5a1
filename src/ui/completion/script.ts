import type {Interfaces} from '@oclif/core'
import {bashScript} from './bash'
import {fishScript} from './fish'
import {menusOf} from './menus'
import {zshScript} from './zsh'

export const shells = ['bash', 'zsh', 'fish'] as const

const scripts = {bash: bashScript, zsh: zshScript, fish: fishScript}

export function completionScript(shell: (typeof shells)[number], config: Interfaces.Config): string[] {
  return scripts[shell](menusOf(config))
}
