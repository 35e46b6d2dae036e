// The arguments on one line of the prompt: words, which may be in double quotes, and then JSON or free text.
import { isVariables, messageOf, parseJson, toVariables, type Variables } from '../../protocol/index.js';
import { UsageError } from '../failure.js';

export class Line {
  constructor(private text: string) {}

  /** Undefined at the end, and before a JSON object. */
  word(): string | undefined {
    const [all, quoted, bare] = /^\s*(?:"([^"]*)"|([^\s{]\S*))/.exec(this.text) ?? [''];
    this.text = this.text.slice(all.length);
    return quoted ?? bare;
  }

  needed(what: string, given = this.word()): string {
    if (given) return given;
    throw new UsageError(`${what} is missing`);
  }

  count(): number | undefined {
    const word = this.word();
    if (word === undefined || /^[1-9]\d{0,8}$/.test(word)) return word === undefined ? word : Number(word);
    throw new UsageError(`'${word}' is not a count`);
  }

  rest(): string {
    const { text } = this;
    this.text = '';
    return text.trim();
  }

  variables(): Variables | undefined {
    const json = this.rest();
    if (json === '') return undefined;
    try {
      const variables = parseJson(json);
      if (isVariables(variables)) return toVariables(variables);
    } catch (error) {
      throw new UsageError(`The variables must be a JSON object: ${messageOf(error)}`);
    }
    throw new UsageError('The variables must be a JSON object');
  }

  end(): void {
    if (this.text.trim() !== '') throw new UsageError(`'${this.text.trim()}' is too much`);
  }
}
