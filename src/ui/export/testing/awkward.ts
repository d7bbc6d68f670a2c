/** Ends or escapes something in a shell, in JavaScript or in HTML. */
export const AWKWARD =
  'it\'s "quoted" `id` $(id) ${HOME} $& !! \\n \\\\ \t &amp; &lt </script> <!-- é🐴\u2028\nEND\n\n\' "> \\';
