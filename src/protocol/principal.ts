/** Who is calling. */
export interface Principal {
  readonly username: string;
  readonly tenant: string;
}
