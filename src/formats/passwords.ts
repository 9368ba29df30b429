/** In a storage's URL: after the user's name, or as an option. */
const AFTER_USER = /((?:postgres(?:ql)?|mysql|mariadb)(?:\+\w{1,30})?:\/\/[^\s:/]{0,200}:)\S{0,500}@/g;
const AS_OPTION = /([?&;](?:ssl|ssl_key_)?(?:passw(?:or)?d|pwd)=)[^\s&;"']+/gi;

/** Scripts record their own arguments and errors, and with them the storage's URL. */
export function withoutStoragePasswords(text: string): string {
  return text.replace(AFTER_USER, '$1***@').replace(AS_OPTION, '$1***');
}
