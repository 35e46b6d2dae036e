export { Api } from './api.js';
