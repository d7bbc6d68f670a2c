const longName = (last: number) => [63, 63, 63, last].map((length) => 'a'.repeat(length)).join('.');

/** The invalid ones include what ajv-formats lets through against the standard. */
export const EXAMPLES: Record<string, { valid: string[]; invalid: string[] }> = {
  date: {
    valid: ['2024-02-29', '2000-02-29', '1999-12-31'],
    invalid: ['1900-02-29', '2023-04-31', '2023-1-01'],
  },
  time: {
    valid: ['08:30:00Z', '23:59:60z', '18:59:60.5-05:00', '10:00:59.999999999+05:45'],
    invalid: ['08:30:00', '22:59:60Z', '08:30:00+01', '24:00:00Z', `10:00:59.${'9'.repeat(20)}Z`],
  },
  'date-time': {
    valid: ['2024-02-29t08:30:00.25z', '2016-12-31T23:59:60Z', '2017-01-01T05:29:60+05:30'],
    invalid: [
      '2024-02-29 08:30:00Z',
      '2016-03-05T23:59:60Z',
      '2016-12-31T05:29:60+05:30',
      '2024-02-29T08:30Z',
    ],
  },
  'iso-time': {
    valid: ['08:30:00', '08:30:00+0130', '08:30:00-01', '23:59:60'],
    invalid: ['08:30', '08:30:60'],
  },
  'iso-date-time': {
    valid: ['2024-02-29 08:30:00', '2024-02-29T08:30:00Z'],
    invalid: ['2023-02-29 08:30:00'],
  },
  duration: {
    valid: ['P1Y2M3DT4H5M6S', 'PT90M', 'P3W', 'P0D', 'PT1H45S', 'P1Y35DT23H'],
    invalid: ['P', 'P1DT', 'P1D1Y', 'P1W2D', 'PT1.5S'],
  },
  email: {
    valid: ["o'neil+tag@mail.example.org", 'a.b@c--d.e'],
    invalid: ['a..b@c.d', 'a@b', 'a@-b.c', 'é@b.c'],
  },
  'idn-email': {
    valid: ['zoë@münchen.de', 'a@example.org', '"zoë \\"z"@[10.0.0.1]'],
    invalid: ['zoë', 'zoë.@b.c', 'a b@c.d'],
  },
  hostname: {
    valid: ['localhost', '3com.Example.org', 'r3--a.b', longName(61)],
    invalid: ['', 'a.', 'a-.b', 'a_b', 'a'.repeat(64), longName(62), 'a.XN--x'],
  },
  'idn-hostname': {
    valid: ['münchen.de', '例え.日本', 'a-b.example.org'],
    invalid: ['Ü.de', 'ab--c', 'a·b', '-ü'],
  },
  ipv4: { valid: ['0.0.0.0', '192.168.10.255'], invalid: ['1.2.3', '1.2.3.256', '01.2.3.4'] },
  ipv6: {
    valid: [
      '::',
      '::1',
      'fe80::',
      '1:2:3:4:5:6:7:8',
      '1:2:3:4:5:6:7::',
      '1::3:4:5:6:7.7.7.7',
      '::FFFF:10.0.0.1',
    ],
    invalid: ['1::2::3', '1:2:3:4::5:6:7:8', '12345::', 'fe80::1%eth0'],
  },
  uri: {
    valid: ['https://me:pw@example.org:8080/a//b%20c?q=/?#top', 'urn:isbn:1', 'file:///etc', 'ldap://[::1]/'],
    invalid: ['//example.org', 'http://a b', 'http://a/%2', 'http://a:port/', 'http://é.fr'],
  },
  'uri-reference': {
    valid: ['', '../a:b', '#top', '//host', 'about:', '?q'],
    invalid: ['1a:b', 'a"b', '#a#b', '\\a'],
  },
  iri: { valid: ['https://é.fr/été?\ue000#ü', 'about:'], invalid: ['/été', 'a:\ue000', 'a:\u200e', 'a:b c'] },
  'iri-reference': { valid: ['été', '//é.fr', '#ü'], invalid: ['é:a', '\\é'] },
  'uri-template': {
    valid: ['/users/{id}{?page,tags*}', '{+path:12}/é'],
    invalid: ['{a', '{}', '{a:0}', '{=a}', '\x7f'],
  },
  url: {
    valid: ['https://example.org', 'FTP://me@my-host.example.org:21/a?b#c', 'http://8.8.8.8/'],
    invalid: ['http://localhost', 'http://10.0.0.1', 'mailto:a@b.cd', 'https://example.org/<'],
  },
  'json-pointer': { valid: ['', '/', '/a~1b/0/ é'], invalid: ['a', '/~', '/~2'] },
  'json-pointer-uri-fragment': { valid: ['#', '#/a~0/%20%C3%A9'], invalid: ['/a', '#a', '#/%ff', '#/%7E2'] },
  'relative-json-pointer': { valid: ['0', '12#', '1/a/0'], invalid: ['', '01', '-1', '0##'] },
  regex: {
    valid: [
      '',
      '^[a-z_][\\w.-]{2,30}$',
      '(?!x)((a|b)+?(?:\\.\\d{1,3})*)',
      '[^-\\]]',
      '[!-~+-/]{10,20}\\-\\#(a)\\1',
      '[\\u4e00-\\u9fff\\x00-\\x1fа-я]',
      '\\Ax{,3}{a}]',
    ],
    invalid: [
      '(a',
      'a**',
      '[z-a]',
      'a{3,2}',
      'a{21,20}',
      '[я-а]',
      '[\\x20-\\x1f]',
      '[~-!]',
      '\\a',
      'a\\Z',
      '(?i)a',
    ],
  },
  uuid: {
    valid: ['3f2504e0-4F89-11d3-9a0c-0305e82c3301'],
    invalid: ['3f2504e04f8911d39a0c0305e82c3301', 'urn:uuid:3f2504e0-4f89-11d3-9a0c-0305e82c3301'],
  },
  byte: { valid: ['', 'aGk=', 'aA==', 'a+/9aGk='], invalid: ['aGk', 'a===', 'aGk=aGk=', 'aGk=\n!'] },
};
