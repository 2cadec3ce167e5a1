import {platform} from './platform/current'

export const {list: listProcesses, identify, isAlive} = platform.processes
