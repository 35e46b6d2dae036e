/**
 * Who is calling. One that has signed in also carries its credential, so pass it on whole:
 * one made of these two members alone is the program's own, and is trusted within its tenant.
 */
export interface Principal {
  readonly username: string;
  readonly tenant: string;
}
