// `npm run docs`. Plain JavaScript, because it compiles the generator before it runs it.
import { prepareCheckout } from '../../bin/checkout.js';

await prepareCheckout();
await import(new URL('../../dist/tools/docs/main.js', import.meta.url).href);
