import { statements } from "@/lib/base/statement";

export const requestErrors = {
  databaseDown: "The database is full or cannot be reached. This may not have been stored, so try again.",
  migrating: "Resumegate is migrating its database for a new release. It stores nothing meanwhile, so try again later.",
  collided: "This collided with another change, and the database undid it. Try again.",
  wrongMethod: "This address takes {allowed}, not {method}.",
  noRoute: "There is no such route. A name in a path must be percent-encoded, % and / included.",
  otherSite: "This request came from another site. If it did not, set RESUMEGATE_URL to the address in the browser.",
  noOrigin:
    "A change made with a cookie needs an Origin header. Let the proxy pass it on, or send a token as Authorization: Bearer TOKEN.",
  notSignedIn: "Sign in, or send a valid token as Authorization: Bearer TOKEN.",
  bodyCutOff: "The connection closed before the body ended.",
  bodyStalled: "No more of the body came for {seconds} s. Nothing of it was stored.",
  bodyTooLarge: "The body is over the limit of {megabytes} MB. Send it in parts.",
  notJson: "This is not valid JSON: {cause}.",
  notUtf8: "This is not UTF-8 text.",
  notBuilt: "{path} has not been built. Run npm run build.",
  tooManyStreams:
    "This token has {count} streams and long polls open, which is the limit. Close one, use another token, or raise RESUMEGATE_STREAMS_PER_TOKEN.",
  badCursor: "Give the nextCursor of an earlier page of this list.",
  tooManyRecords: "Send at most {most} records at once.",
  itemIdTooLong: "An ID can have at most {most} characters.",
  badItemId: "An ID cannot be empty, or hold a tab, a line break or another control character.",
  tooManyItemIds: "Name at most {most} items in one request.",
  tooManyItems: "A stage can have at most {most} items in one period.",
  tooManyKeys: "Give at most 10,000 keys in one record.",
  notSha256: "Give 64 hexadecimal digits.",
  onlyReadOnly: "This is read-only, and the body has nothing else.",
  wrongRound: "Give the round of the request.",
  drillResults: "Give one result for each of {drills}.",
} as const;

export const requestError = statements("errors.request", requestErrors);
