export const access = {
  name: "Name",
  email: "E-mail",
  password: "Password",
  passwordHint: "Use at least {length, number} characters.",
  signIn: {
    title: "Sign in",
    lead: "See what stopped, and what is safe to do next.",
    wrong: "The e-mail or the password is wrong.",
    forgot: "If you have no account or forgot your password, ask an admin for a link.",
    noAdmin: "Nobody has set this server up yet",
    useSetupLink: "Open the set-up link that the server printed when it started.",
  },
  tooMany: {
    title: "Too many attempts",
    body: "Wait up to 15 minutes and try again. If it cannot wait, ask an admin for a new link.",
  },
  signOn: {
    named: "Sign in with {name}",
    unnamed: "Use single sign-on",
    or: "or",
    unreachable: "The sign-on provider is not answering. Try again, or use a password.",
    refused: "Single sign-on did not let you in",
    notInvited: "That account's e-mail address has not been invited. Ask an admin to invite it.",
    unverified: "The provider did not give a verified e-mail address. Verify yours there, then try again.",
    denied: "The sign-in was cancelled at the provider, or the provider does not allow you to use Resumegate.",
    expired: "The sign-in took too long, or was started in another tab or browser. Try again from here.",
    failed: "The provider's answer could not be used. Try again. An admin can find the cause in the server's log.",
  },
  setup: {
    title: "Set up Resumegate",
    lead: "Make the first admin's account. You can invite other people afterwards.",
    submit: "Make my account",
  },
  invitation: {
    title: "Choose your password",
    lead: "Welcome, {name}. Your role is {role}.",
    submit: "Save and sign in",
  },
  deadLink: {
    title: "This link no longer works",
    lead: "It has been used, or it has expired. Ask an admin for a new one. For a new set-up link, restart the server.",
  },
} as const;
