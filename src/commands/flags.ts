import {Flags} from '@oclif/core'

export const jsonFlag = {json: Flags.boolean({summary: 'Print JSON', default: false})}
