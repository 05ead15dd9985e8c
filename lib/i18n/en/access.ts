export const access = {
  name: "Name",
  email: "E-mail",
  password: "Password",
  passwordHint: "At least {length, number} characters.",
  signIn: {
    title: "Sign in",
    lead: "See what stopped, and what is safe to do next.",
    wrong: "The e-mail or the password is wrong.",
    forgot: "No account, or lost your password? An admin can give you a link.",
    noAdmin: "Nobody has set this server up yet",
    useSetupLink: "Open the set-up link that the server printed when it started.",
  },
  setup: {
    title: "Set up Resumegate",
    lead: "Make the first admin. You can invite the others afterwards.",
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
