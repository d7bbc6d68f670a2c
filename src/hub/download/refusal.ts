import { secondsAskedBy } from '../../async/retry.ts';
import { EngineError } from '../../request/engine-error.ts';

/** A web page or a refusal, which some hosts also give for a file that they merely lack. */
export class UnclearAnswer extends EngineError {}

export class WebPage extends UnclearAnswer {}

/** The local hub has found such an answer of its own hub's to mean that the file is missing. */
export class RelayedAnswer extends UnclearAnswer {}

/** The error for an answer that holds no file. */
export function refusal(url: URL, { status, headers }: Response): EngineError {
  const hubCode = headers.get('X-Error-Code');
  // Hugging Face and the local hub both explain themselves in this header.
  const reason = headers.get('X-Error-Message');
  if (reason === 'Invalid credentials in Authorization header') {
    return new EngineError('download_failed', `The hub rejected HF_TOKEN for ${url}. Renew it, or unset it.`);
  }
  if (hubCode === 'GatedRepo') {
    return new EngineError(
      'model_not_found',
      `${url} belongs to a gated model. Accept its terms on its page, then set HF_TOKEN where Node runs ` +
        '(`npm start`, `bridle pull`): a page cannot sign in.',
    );
  }
  if (status === 404) {
    const lacking = hubCode === 'RevisionNotFound' ? 'revision' : 'repository';
    return new EngineError(
      'model_not_found',
      `${url} names a ${lacking} that the hub lacks. Check the address.`,
    );
  }
  if (status === 401 || status === 403) {
    return new UnclearAnswer(
      'model_not_found',
      `${url} was refused (HTTP ${status}): the model is private, gated or not on this hub. ` +
        'Check its name, set HF_TOKEN where Node runs, or choose another model.' +
        // Its reason for a 401 speaks of a password even where the name is merely misspelt.
        (status === 403 && reason ? ` The hub says: ${reason}` : ''),
    );
  }
  const asked = secondsAskedBy(headers);
  const when = asked ? `in ${Math.ceil(asked)} seconds` : 'later';
  const advice = reason ?? `Try again ${when}, or choose another model.`;
  return new EngineError('download_failed', `${url} answered HTTP ${status}. ${advice}`);
}
