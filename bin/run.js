#!/usr/bin/env node
import {main} from '../dist/main.js'

await main(import.meta.url)
