export { ADMIN, checkPassword, ensureAdmin, savePassword } from './accounts.js';
export { Credentials, type Grant, RECHECK_MS } from './credentials.js';
export { createToken, deleteToken, listTokens, type Token } from './tokens.js';
export { Access, type OidcSettings } from './access.js';
