#!/usr/bin/env node
import module from 'node:module'

// Node 22.8 and later keep compiled code between starts. A static import would be compiled before this line runs.
module.enableCompileCache?.()
const {main} = await import('../dist/main.js')

await main(import.meta.url)
