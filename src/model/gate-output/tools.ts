import type {Tool} from './tool'
import {cargoTest} from './tools/cargo-test'
import {clippy} from './tools/clippy'
import {eslint} from './tools/eslint'
import {goTest} from './tools/go-test'
import {golangciLint} from './tools/golangci-lint'
import {jest} from './tools/jest'
import {junit} from './tools/junit'
import {mypy} from './tools/mypy'
import {nodeTest} from './tools/node-test'
import {pytest} from './tools/pytest'
import {tsc} from './tools/tsc'
import {vitest} from './tools/vitest'

export const tools: readonly Tool[] = [
  nodeTest,
  vitest,
  jest,
  pytest,
  goTest,
  golangciLint,
  cargoTest,
  clippy,
  tsc,
  eslint,
  mypy,
  junit,
]
