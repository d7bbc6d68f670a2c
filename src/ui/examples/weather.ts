import type { Example } from './example.ts';

export const weather: Example = {
  title: 'Weather tools',
  about: 'The model calls a tool or answers in prose',
  constraint: {
    kind: 'tools',
    source: `[
  {
    "type": "function",
    "function": {
      "name": "get_weather",
      "description": "The weather in a city now",
      "parameters": {
        "type": "object",
        "properties": { "city": { "type": "string", "maxLength": 30 } },
        "required": ["city"]
      }
    }
  },
  {
    "type": "function",
    "function": {
      "name": "get_forecast",
      "description": "The weather in a city in the coming days",
      "parameters": {
        "type": "object",
        "properties": {
          "city": { "type": "string", "maxLength": 30 },
          "days": { "type": "integer", "minimum": 1, "maximum": 7 }
        },
        "required": ["city", "days"]
      }
    }
  }
]
`,
  },
  prompt: 'Use the tool get_weather for the city London.',
  needs: 'The smallest model makes this call, but seldom chooses one unprompted: for that, try Qwen3 1.7B.',
  matches: ['{"name": "get_weather", "arguments": {"city": "Oslo"}}'],
  fails: [
    '{"name": "get_forecast", "arguments": {"city": "Oslo", "days": 30}}',
    '{"name": "get_time", "arguments": {}}',
  ],
};
