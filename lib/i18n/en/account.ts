export const account = {
  password: {
    title: "Change password",
    description: "You stay signed in here, and are signed out everywhere else. Your API tokens keep working.",
    current: "Current password",
    new: "New password",
    repeated: "New password again",
    differs: "This is not the same as the new password.",
    changed: "Your password has been changed.",
    close: "Close",
  },
} as const;
