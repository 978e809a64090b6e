/** @limit Cockpit: TCP connections of any kind. */
export const MAX_CONNECTIONS = 128;
/** @limit Cockpit: WebSocket clients. */
export const MAX_CLIENTS = 16;
/** @limit Cockpit: Bytes in a client's message. */
export const MAX_MESSAGE_BYTES = 256 * 1024;
/** @limit Cockpit: Messages from a client in a second, and twice as many at once. */
export const MAX_MESSAGES_A_SECOND = 500;
/** A message counts once more for each this many bytes. */
export const BYTES_A_MESSAGE = 4096;
/** For a new connection to finish its request. */
export const REQUEST_MS = 5000;
/** For it to take the answer. */
export const RESPONSE_MS = 120_000;
/** Each client is pinged this often. */
export const PING_MS = 5000;
/** For its answer, besides the time that the slowest link takes for what is queued before. */
export const PONG_MS = 15_000;
export const SLOWEST_BYTES_A_MS = 100;
/** For a peer to answer a goodbye. */
export const CLOSE_MS = 500;
