local Thing = { properties = { value = 1, friend = Property.entity() } }

function Thing.onStart(self: any)
    print(self.entity.name, self.value, self.friend.path, Save.get("best"))
    Save.set("best", 1)
end

return Thing
