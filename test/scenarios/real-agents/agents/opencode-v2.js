import {chatCompletionsModel} from '../models/chat-completions.js'
import {connect as connectV1, flags as flagsV1} from './opencode.js'

// Only the name of the shell tool has changed.
export const model = chatCompletionsModel((command) => ({name: 'shell', input: {command}}))
export const flags = flagsV1
export const connect = connectV1
