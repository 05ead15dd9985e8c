import { statements } from "@/lib/base/statement";

export const accessErrors = {
  noSingleSignOn: "Single sign-on is not set up on this server.",
  tokenNotForJob: 'This token is not for the job "{job}".',
  needsRole: "This needs the role {needed} or above. You are a {own}.",
  needsPerson: "This needs the role {needed} or above. A {kind} token is not a person.",
  notForAssistants:
    "An assistant token cannot do this. It can read stops, and through /mcp it can ask for a host inspection and attach findings. A person does the rest.",
  onlyAssistants: "This takes only an assistant token. An admin can make one in Settings.",
  wrongSignIn: "The e-mail address or the password is wrong.",
  locked: "The database was restored from a backup, so people and tokens are locked until an admin has reviewed them.",
  nothingToReview: "No person or token is waiting for a review.",
  alreadyInvited: "{email} has been invited already.",
  linkSpent: "This link has expired or has been used. Ask an admin for a new one.",
  signOnNeedsThis: "Single sign-on needs this too.",
  notAnAddressRange: '"{entry}" is not an address, or a range such as 10.0.0.0/8.',
  notProviderAddress: "Give the provider's https address.",
  needsHttps: "Use https, except on this host.",
  tooManyAttempts: "Too many attempts. Try again in {minutes} min.",
  providerDown: "The sign-on provider could not be reached. The server's log has the cause.",
  noPerson: "There is no such person.",
  noToken: "There is no such token.",
  lastAdmin: "This is the last admin. Make someone else an admin first.",
  noPassword: "This account has no password to change. If you use single sign-on, change it at your provider.",
  wrongPassword: "This is not your current password.",
  passwordsDiffer: "This is not the same as the new password.",
  samePassword: "Choose a password that is different from the current one.",
  nothingToChange: "Give a name, an e-mail address or a role.",
  emailTaken: "{name} already has this address.",
  emailOfRemoved: "This was the address of {name}, who was removed. Invite that address to bring them back.",
  lastAdminSignOn:
    "The last admin has no password, so a wrong address would lock everyone out. Make someone else an admin first.",
} as const;

export const accessError = statements("errors.access", accessErrors);
