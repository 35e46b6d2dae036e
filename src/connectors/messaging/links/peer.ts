import { ConnectorFailure } from '../../connector.js';

/** Loads a package that is installed only by those who use its broker. */
export async function importPeer<Module>(packages: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const { code = '' } = error as { code?: string };
    if (!code.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new ConnectorFailure(
      'MISSING_PACKAGE',
      `This broker needs an optional package. Run "npm install ${packages}" where Tidemill is installed, and restart it`,
      { isFinal: true },
    );
  }
}
