export const account = {
  password: {
    title: "Change password",
    description: "You stay signed in here, and are signed out everywhere else. Your API tokens keep working.",
    current: "Current password",
    new: "New password",
    repeated: "New password again",
    changed: "Your password has been changed.",
    close: "Close",
  },
} as const;
