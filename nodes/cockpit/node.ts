import { defineNode } from '../../src/runtime/node.js';
import { COCKPIT_PARAMETERS } from '../../src/cockpit/parameters.js';
import { readAccess } from '../../src/cockpit/server/access.js';
import { announce } from '../../src/cockpit/server/links.js';
import { listen } from '../../src/cockpit/server/listen.js';

export const cockpit = defineNode({
  name: 'cockpit',
  description: "Serves the browser page, and Foxglove's WebSocket protocol, on one port.",
  parameters: COCKPIT_PARAMETERS,
  load: readAccess,

  async start(context, access) {
    const { port } = context.parameters;
    try {
      const served = await listen(context, access, port);
      context.reportParameters({ port: served });
      announce(context.log, access, port, served);
    } catch (error) {
      // Thrown, it would end the launch.
      context.exit(error);
    }
  },
});
