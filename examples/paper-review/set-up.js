// Gives a server the journal's role, sample people, forms and model.
import { fileURLToPath } from 'node:url';
import { connect } from 'tidemill/client';

const FORMS = ['submission', 'reviewers', 'review', 'decision', 'outcome'];
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export async function setUp(mill) {
  await mill.saveRole('paper-author', {
    description: 'Submits papers and reads the decisions',
    grants: ['instances.start', 'tasks.work'].map((permission) => ({
      permission,
      processIds: ['paper-review'],
    })),
  });
  await mill.importOrganisation(here('organisation.json'));
  await mill.deploy([here('paper-review.bpmn'), ...FORMS.map((name) => here(`paper-${name}.form`))]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { TIDEMILL_URL: url = 'http://127.0.0.1:8080', TIDEMILL_PASSWORD, SAMPLE_PASSWORD } = process.env;
  if (!SAMPLE_PASSWORD)
    throw new Error('Set SAMPLE_PASSWORD to the password that the sample people are to have');
  const mill = await connect({ url, username: 'admin', password: TIDEMILL_PASSWORD });
  try {
    await setUp(mill);
    for (const username of ['alma', 'chloe', 'edda', 'emil', 'ravi', 'remy', 'rita', 'rosa'])
      await mill.saveUser({ username, password: SAMPLE_PASSWORD });
    console.log('The paper review is set up');
  } finally {
    await mill.close();
  }
}
