import { savePassword } from '../access/index.js';
import { openStore, type StoreOptions } from '../store/index.js';

/** Needs no old password: whoever can open the store can read all of it anyway. */
export async function setPassword(options: StoreOptions, username: string, password: string): Promise<void> {
  const store = await openStore(options);
  try {
    await savePassword(store, username, password);
  } finally {
    await store.close();
  }
}
