import type {Tool} from './tool'
import {nodeTest} from './tools/node-test'

export const tools: readonly Tool[] = [nodeTest]
