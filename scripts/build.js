import {bundle, checkout} from './bundle.js'

await bundle(checkout)
